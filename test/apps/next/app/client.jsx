'use client';
import { useEffect, useState } from 'react';
import { run } from '../src/run';

export default function Client() {
  const [result, setResult] = useState();
  useEffect(() => void run().then(setResult, (error) => setResult(error.message)), []);
  return result && <p id="client">{result}</p>;
}
