// Prints a loop's expressions as JavaScript.
import { javaScriptOf } from '../../output/values';
import type { Expr, Variable } from '../tree';

const PREFIXES: Record<string, string> = { neg: '-', number: '+', '!': '!', '~': '~' };
const LEVELS = [
  '?:',
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '=== !== == !=',
  '< <= > >=',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
  'neg number ! ~',
];

const levelOf = (name: string): number =>
  LEVELS.findIndex((level) => level.split(' ').includes(name));

/** Gives the text of a part that is printed in some other way. `owner` is the operator whose operand it is. */
export type Special = (expr: Expr, owner?: Expr) => string | undefined;

export function print(expr: Expr, special: Special = () => undefined, owner?: Expr): string {
  const own = special(expr, owner);
  if (own !== undefined) return own;
  const inner = (part: Expr, least = 0): string => {
    const text = print(part, special, expr);
    const bare = part.kind === 'op' && part.op === 'whole' ? part.args[0] : part;
    const level = bare.kind === 'op' ? levelOf(bare.op) : -1;
    const isLoose =
      (level >= 0 && level < least) ||
      (least >= levelOf('**') &&
        /^[-+\d]|^void/.test(text) &&
        bare.kind !== 'variable' &&
        !(/^\d/.test(text) && expr.kind === 'op'));
    return isLoose || (least > 0 && bare.kind === 'op' && bare.op === '??') ? `(${text})` : text;
  };
  switch (expr.kind) {
    case 'literal':
      return expr.value === undefined ? 'void 0' : javaScriptOf(expr.value);
    case 'variable':
      return expr.variable.name;
    case 'member':
      return (
        inner(expr.object, LEVELS.length) +
        (/^[a-z_$][\w$]*$/i.test(expr.name) ? `.${expr.name}` : `[${javaScriptOf(expr.name)}]`)
      );
    case 'load':
      return `${inner(expr.array, LEVELS.length)}[${inner(expr.index)}]`;
  }
  const { op, args } = expr;
  const level = levelOf(op);
  if (op === 'whole') return inner(args[0]);
  if (level < 0) return `${op}(${args.map((arg) => inner(arg)).join(', ')})`;
  if (op === '?:') return `${inner(args[0], 1)} ? ${inner(args[1], 1)} : ${inner(args[2], 1)}`;
  if (op in PREFIXES) return PREFIXES[op] + inner(args[0], level);
  const strict = op === '**' || op === '??';
  return `${inner(args[0], strict ? LEVELS.length : level)} ${op} ${inner(args[1], strict ? LEVELS.length : level + 1)}`;
}

/** Names that are the same in every build, and clash with nothing. */
export class LocalNames {
  private readonly names = new Map<Variable | string, string>();

  of(owner: Variable | string, hint = typeof owner === 'string' ? owner : owner.name): string {
    if (!this.names.has(owner))
      this.names.set(owner, `${hint.match(/[a-z][a-z\d]*/gi)?.at(-1) ?? 'v'}_${this.names.size}`);
    return this.names.get(owner)!;
  }
}
