// Printed expressions. Parentheses follow the strictest of the targets, which is WGSL.

/** How loosely an expression binds. `Other` is always put in parentheses inside another. */
export const Level = {
  Atom: 0,
  Unary: 1,
  Product: 2,
  Sum: 3,
  Comparison: 4,
  And: 5,
  Or: 6,
  Other: 7,
};

export interface Code {
  text: string;
  level: number;
}

export const atom = (text: string): Code => ({ text, level: Level.Atom });

export const within = ({ text, level }: Code, loosest: number): string =>
  level <= loosest ? text : `(${text})`;

export function prefix(operator: string, operand: Code): Code {
  const isCast = operator.endsWith(')');
  return {
    text: operator + within(operand, isCast ? Level.Unary : Level.Atom),
    level: Level.Unary,
  };
}

const LEVELS = new Map(
  Object.entries({
    '* / %': Level.Product,
    '+ -': Level.Sum,
    '< <= > >= == != === !==': Level.Comparison,
    '&&': Level.And,
    '||': Level.Or,
  }).flatMap(([operators, level]) => operators.split(' ').map((one) => [one, level])),
);

export function infix(a: Code, operator: string, b: Code): Code {
  const level = LEVELS.get(operator) ?? Level.Other;
  const loosest = level === Level.Other ? Level.Unary : Math.min(level - 1, Level.Comparison);
  const chains = a.level === level && level !== Level.Comparison && level !== Level.Other;
  return {
    text: `${chains ? a.text : within(a, loosest)} ${operator} ${within(b, loosest)}`,
    level,
  };
}

export function conditional(test: Code, a: Code, b: Code): Code {
  const [first, second, third] = [test, a, b].map((part) => within(part, Level.Or));
  return { text: `${first} ? ${second} : ${third}`, level: Level.Other };
}

export function call(name: string, ...args: Code[]): Code {
  // WGSL would read `f(a < b, c > d)` as a template.
  const texts = args.map((arg) =>
    args.length > 1 && arg.text.includes('<') ? within(arg, Level.Sum) : arg.text,
  );
  return atom(`${name}(${texts.join(', ')})`);
}

export const member = (object: Code, name: string): Code =>
  atom(`${within(object, Level.Atom)}.${name}`);

/** A number's text, which binds as a negation does if it is negative. */
export const number = (text: string): Code => ({
  text,
  level: text.startsWith('-') ? Level.Unary : Level.Atom,
});

/** The shortest digits that give this float back, with a point or an exponent. */
export function floatDigits(value: number, single: boolean): string {
  let shortest = value;
  for (let digits = 1; single && !Number.isSafeInteger(value) && digits <= 9; digits++) {
    shortest = Number(value.toPrecision(digits));
    // Digits above the largest f32 are an error in WGSL, even if they round to it.
    if (Math.fround(shortest) === value && Math.abs(shortest) <= 3.4028234663852886e38) break;
    shortest = value;
  }
  const text = Object.is(shortest, -0) ? '-0' : String(shortest);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

export const indent = (lines: string[]): string[] =>
  lines.map((line) => (line ? `  ${line}` : line));
