/** What one kernel may ask of the compiler. Past any but `chain`, it is refused at once. */
export const LIMITS = {
  /** Nodes, in all the instances of its functions. */
  nodes: 200_000,
  /** Levels of statements, expressions and calls inside each other. */
  nesting: 400,
  /** Tests in a chain of `else if` or of cases that nest. A longer chain comes out flat. */
  chain: 12,
  /** Combinations of a generic kernel's type arguments. */
  specialisations: 64,
  /** Numbers in one record. */
  fields: 1024,
  /** The stated depth of a recursive function. */
  depth: 1024,
  /** Elements of a cooperative matrix that one thread holds. */
  sums: 256,
  /** Times that one instance of a function is specialised, with what the last time found out. */
  attempts: 24,
  /** Elements of an array. Far above what a device has, they keep absurd sizes from the drivers. */
  private: 65_536,
  shared: 1_048_576,
};
