// Programs around the loops that are parallel only once they are restated: searches, positions, pushes, scratch arrays
// and running indexes. Many have a small flaw that makes the restatement wrong, which the compiler must notice.
import { dice } from '../dice';

export function generatePatterns(seed) {
  const { below, chance, pick } = dice(seed);
  const maybe = (text, odds = 0.3) => (chance(odds) ? text : '');
  const flaw = (...texts) => maybe(pick(texts), 0.2);
  const compare = () => pick(['<', '<=', '>', '>=']);
  const value = (at = 'i') =>
    pick([
      `a[${at}]`,
      `a[${at}] * q`,
      `a[${at}] - b[${at}]`,
      `Math.abs(b[${at}] - 3)`,
      `-a[${at}]`,
    ]);
  const test = () =>
    pick([
      `${value()} ${compare()} ${below(19)}`,
      `a[i] === ${below(19)}`,
      'b[i] > a[i] + p',
      'flag && a[i] > 9',
    ]);
  const head = (to = 'n * m') =>
    pick([
      `for (let i = 0; i < ${to}; i++)`,
      `for (let i = p; i <= ${to}; i += ${1 + below(3)})`,
      `for (let i = ${to}; i-- > 0; )`,
      `for (i = ${to} - 1; i >= 0; i--)`,
    ]);
  const nest = (body) =>
    chance(0.7)
      ? `${head()} { ${body} }`
      : `for (let y = 0; y < n; y++) for (let x = 0; x < m; x++) { const i = y * m + x; ${body} }`;
  const skip = () => maybe(`if (${test()}) continue;`);

  function search() {
    const exit = () =>
      pick([
        's = i; break outer;',
        'return [i, a[i]];',
        'c[p] = a[i]; t = i * 2; break outer;',
        'break outer;',
        'break;',
      ]);
    return `outer: ${nest(`${skip()} ${flaw('t++;', 'c[i] = 1;', 't = a[i];', 'if (b[i] > 5) s = 1;')}
      if (${test()}) { ${exit()} } ${maybe(`else if (${test()}) { ${exit()} }`)} ${flaw('t = i;', 'a[i + 1] = 0;')}`)}`;
  }

  function position() {
    const [v, than] = [value(), compare()];
    const update = pick([
      `const v = ${v}; if (${maybe(`${test()} && `)}v ${than} s) { s = v; k = i; ${flaw('t = s;', 't += 1;', 'c[i] = 1;')} }`,
      `if (s ${than} ${v}) { k = i; s = ${v}; ${maybe('t = b[i];')} }`,
      `if (a[i] ${than} a[k]) k = i;`,
      `if (a[i] ${than} s) { t = s; s = a[i]; }`,
    ]);
    return nest(
      `${skip()} ${maybe('c[i] = b[i] + 1;')} ${update} ${flaw('a[i] = 2;', 'd[i] = k;', 'if (b[i] > 17) k = 1;', 's += 1;')}`,
    );
  }

  function bins() {
    const [bin, v] = ['c[b[i] & 7]', value()];
    return nest(
      `${skip()} ${pick([
        `if (${v} ${compare()} ${bin}) ${bin} = ${v};`,
        `${bin} = Math.${pick(['min', 'max'])}(${bin}, ${v});`,
        `${bin} = ${v} > ${bin} ? ${v} : ${bin};`,
        `${bin} += ${pick(['1', 'a[i]', '2 ** 29'])};`,
      ])} ${flaw(`d[i] = ${bin};`, `${bin}++;`)}`,
    );
  }

  function pushes() {
    const push = () => `list.push(${pick(['i', value(), `i, ${value()}`])});`;
    const inner = `for (let j = 0; j < ${pick(['3', 'p', '(a[i] & 3)'])}; j++) if (b[i + j] > 9) list.push(j);`;
    return nest(
      `${skip()} ${maybe(push())} if (${test()}) ${push()} ${maybe(`else { ${push()} ${push()} }`)} ${maybe(inner)}
      ${flaw('t = list.length;', 'list.push(a[i] > 3);', 'list[0] = 1;', 'if (a[i] > 17) break;')}`,
    );
  }

  function scratch() {
    const fill = pick([
      `for (let i = 0; i < m; i++) ${flaw('if (a[i] > 2)')} d[i] ${flaw('+')}= ${value('y * m + i')};`,
      `for (let i = m - 1; i >= ${flaw('1 +')} 0; i--) { d[i] = ${value('y + i')}; d[i] *= q; }`,
      `d[0] = y; for (let i = 1; i <= m; i++) d[i] = ${pick(['a[y + i]', 'd[i - 1] + a[y]'])};`,
      `for (let i = 0; i < m; i++) { d[2 * i + 1] = a[y + i]; d[2 * i ${flaw('+ 2')}] = d[2 * i + ${pick([1, 1, 0])}] + y; }`,
      `d[0] = a[y]; d[1] = d[0] * q; d[${pick([2, 2, 3])}] = y;`,
    ]);
    const read = () =>
      `d[${pick(['i', 'm - 1 - i', 'i >> 1', 'i % 3', '0', 'Math.min(i + 1, m - 1)', 'b[i] & 3', 'i + 1'])}]`;
    return `for (let y = ${pick(['0', 'p'])}; y < n; y++) { ${flaw('if (a[y] > 9) continue;', 'c[y] = d[0];')} ${fill}
      ${maybe('if (b[y] > 9) d[0] = 7;')} for (let i = 0; i < m; i++) c[y * m + i] = ${read()} + ${read()}; }`;
  }

  function running() {
    const put = () => pick([`out[k++] = ${value()};`, `out[k] = ${test()}; k += 1;`, 'k++;']);
    const body = `${maybe(put())} if (${test()}) { ${put()} ${flaw('continue;', put())} } else { ${put()} } ${maybe(put())}`;
    const stepping = `${pick(['c[i++] = a[i];', 'c[i] = a[i]; i += 2;', `if (${test()}) c[i++] = 1; else i++;`])} ${flaw('if (a[i] > 9) i++;')}`;
    return pick([
      nest(body).replaceAll('out', pick(['c', 'list'])),
      `i = n * m + 1; while (${pick(['--i > 0', '--i >= p'])}) c[i] = ${value()}; t = i;`,
      `for (i = n; i < n * m; i += p + 2) { const v = c[i]; c[i] = c[i + ${pick(['1', 'm', '2'])}]; c[i + 1] = v; }`,
      `i = p; while (i < n * m) { ${stepping} } t = i;`,
      `for (i = 0; i < n * m; i++) { ${stepping} } t = i;`,
      `i = n * m; while (i > 0) { i--; ${skip()} c[i] = ${value()}; } t = i;`,
    ]);
  }

  function optional() {
    const use = pick([
      'o.none.length',
      'o.none[i]',
      'o.gain',
      'o.data[i]',
      'o.none.deep[i * o.none.step]',
    ]);
    return nest(
      `c[i] = ${value()}; if (${pick(['flag', '!flag && a[i] > 3', 'o.none', 'p > 2 || flag'])}) c[i] += ${use};`,
    );
  }

  const loops = Array.from({ length: 1 + Number(chance(0.25)) }, (_, i) =>
    pick([search, position, bins, pushes, scratch, running, optional])().replaceAll(
      'outer',
      `outer${i}`,
    ),
  );
  const source = `function run(a, b, c, d, n, m, p, q, s, t, flag, o) {
  ${chance(0.8) ? 'let i = 0;' : 'i = 0;'}
  let k = 0;
  const list = [${maybe('"first"')}];
  ${loops.join('\n  ')}
  return [s, t, k, ${maybe('i,')} list.length, Object.keys(list).length, ...list];
}`;
  return { source };
}
