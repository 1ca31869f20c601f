// The specialiser: a partial evaluator from the dynamic IR to first-order IR. Functions, objects and
// constants are known at build time, so only numbers, arrays and control are left.
import { problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import { callIntrinsic } from '../builtins/escapes';
import { Lowering, type Invocation, type Setting } from '../context';
import { checkBudget } from '../inlining';
import { VOID, type Value } from '../values';
import { valueOf } from './expressions';
import { inlineOnce, instanceKey } from './instances';
import { interpret, interpretCall } from './interpret';
import { activeCall, inlineAsLoop, recurse } from './recursion';
import { runStatements } from './statements';

const isUnderWay = ({ calls }: Lowering, source: js.Func): boolean =>
  calls.some((frame) => frame.function === source);

export class Specialiser extends Lowering {
  run(body: js.Stmt[]): void {
    (this.setting.interprets ? interpret : runStatements)(this, body);
  }

  evaluate({ body, value }: js.Arm): Value {
    this.run(body);
    return valueOf(this, value);
  }

  call({ receiver = VOID, ...given }: Invocation): Value {
    const { params, takesThis } = given.callee.function.code();
    const call = takesThis ? { ...given, args: [receiver, ...given.args] } : given;
    const { callee, args, at } = call;
    const own = Number(!!takesThis);
    const required = params.findLastIndex((one) => !one.fallback && !one.rest && !one.optional) + 1;
    if (args.length < required && !this.setting.region && !at.library)
      throw problem('argument-count', at, callee.name, required - own, args.length - own);
    if (callee.sources) return callIntrinsic(this, call);
    // A method of arrays may well run inside itself.
    if (callee.function.at.library || this.setting.interprets) return this.inline(call);
    const active = activeCall(this, call);
    if (active) return recurse(this, active, call);
    const { inlining = 'all', functions, caller } = this.setting;
    checkBudget(inlining, this.size, this.setting.options.grad);
    if (isUnderWay(this, callee.function)) return this.inline(call);
    // A cycle of calls becomes one loop, so the error has this function inlined into its caller.
    for (let outer = caller; outer; outer = outer.setting.caller)
      if (isUnderWay(outer, callee.function))
        throw problem('recursion', at, callee.name, 'through a call that is not inlined');
    return functions?.call(this, call) ?? this.inline(call);
  }

  inline(call: Invocation): Value {
    if (this.setting.interprets) return interpretCall(this, call);
    return this.settle(call.at, () => {
      const isRecursive = this.decisions.is('recursive', instanceKey(this, call));
      return (isRecursive ? inlineAsLoop : inlineOnce)(this, call);
    });
  }

  fork(setting: Setting): Lowering {
    return new Specialiser(setting);
  }
}
