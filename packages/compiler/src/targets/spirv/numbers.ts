// The numbers of SPIR-V 1.5 and GLSL.std.450, by their names in the specifications.

// prettier-ignore
export const OPCODES = {
  Name: 5, Extension: 10, ExtInstImport: 11, ExtInst: 12, MemoryModel: 14, EntryPoint: 15,
  ExecutionMode: 16, Capability: 17, TypeVoid: 19, TypeBool: 20, TypeInt: 21, TypeFloat: 22,
  TypeVector: 23, TypeArray: 28, TypeRuntimeArray: 29, TypeStruct: 30, TypePointer: 32,
  TypeFunction: 33, ConstantTrue: 41, ConstantFalse: 42, Constant: 43, ConstantComposite: 44,
  ConstantNull: 46, SpecConstant: 50, SpecConstantComposite: 51, Function: 54,
  FunctionParameter: 55, FunctionEnd: 56, FunctionCall: 57, Variable: 59, Load: 61, Store: 62,
  AccessChain: 65, Decorate: 71, MemberDecorate: 72, CompositeConstruct: 80,
  CompositeExtract: 81, ConvertFToU: 109, ConvertFToS: 110, ConvertSToF: 111, ConvertUToF: 112,
  UConvert: 113, SConvert: 114, FConvert: 115, Bitcast: 124, SNegate: 126, FNegate: 127,
  IAdd: 128, FAdd: 129, ISub: 130, FSub: 131, IMul: 132, FMul: 133, UDiv: 134, SDiv: 135,
  FDiv: 136, UMod: 137,  UMulExtended: 151, LogicalEqual: 164, LogicalNotEqual: 165,
  LogicalOr: 166, LogicalAnd: 167, LogicalNot: 168, Select: 169, IEqual: 170, INotEqual: 171,
  UGreaterThan: 172, SGreaterThan: 173, UGreaterThanEqual: 174, SGreaterThanEqual: 175,
  ULessThan: 176, SLessThan: 177, ULessThanEqual: 178, SLessThanEqual: 179, FOrdEqual: 180,
  FUnordNotEqual: 183, FOrdLessThan: 184, FOrdGreaterThan: 186, FOrdLessThanEqual: 188,
  FOrdGreaterThanEqual: 190, ShiftRightLogical: 194, ShiftRightArithmetic: 195,
  ShiftLeftLogical: 196, BitwiseOr: 197, BitwiseXor: 198, BitwiseAnd: 199, Not: 200,
  BitFieldInsert: 201, BitFieldSExtract: 202, BitFieldUExtract: 203, BitCount: 205,
  ControlBarrier: 224,
  AtomicLoad: 227, AtomicStore: 228, AtomicExchange: 229, AtomicCompareExchange: 230,
  AtomicIAdd: 234, AtomicSMin: 236, AtomicUMin: 237, AtomicSMax: 238, AtomicUMax: 239,
  AtomicAnd: 240, AtomicOr: 241, AtomicXor: 242, Phi: 245, LoopMerge: 246, SelectionMerge: 247,
  Label: 248, Branch: 249, BranchConditional: 250, Switch: 251, Return: 253, ReturnValue: 254,
  Unreachable: 255, GroupNonUniformBallot: 339, GroupNonUniformShuffle: 345, AtomicFAddEXT: 6035,
};

// prettier-ignore
export const GLSL = {
  RoundEven: 2, Trunc: 3, FAbs: 4, Floor: 8, Ceil: 9, Sin: 13, Cos: 14, Tan: 15, Asin: 16,
  Acos: 17, Atan: 18, Pow: 26, Exp: 27, Log: 28, Log2: 30, Sqrt: 31, UMin: 38, SMin: 39,
  UMax: 41, SMax: 42, Fma: 50, FindUMsb: 75,
};

export const CAPABILITIES = {
  Shader: 1,
  Float64: 10,
  Int64: 11,
  Int64Atomics: 12,
  Int16: 22,
  Int8: 39,
  GroupNonUniform: 61,
  GroupNonUniformBallot: 64,
  GroupNonUniformShuffle: 65,
  StorageBuffer16BitAccess: 4433,
  StorageBuffer8BitAccess: 4448,
  SignedZeroInfNanPreserve: 4466,
  PhysicalStorageBufferAddresses: 5347,
  AtomicFloat32AddEXT: 6033,
  AtomicFloat64AddEXT: 6034,
};

export const DECORATIONS = {
  SpecId: 1,
  Block: 2,
  ArrayStride: 6,
  BuiltIn: 11,
  Coherent: 23,
  Binding: 33,
  DescriptorSet: 34,
  Offset: 35,
  NoContraction: 42,
};

export const BUILTINS = {
  NumWorkgroups: 24,
  WorkgroupSize: 25,
  WorkgroupId: 26,
  LocalInvocationId: 27,
};

export const STORAGE = {
  Input: 1,
  Uniform: 2,
  Workgroup: 4,
  Private: 6,
  Function: 7,
  PhysicalStorageBuffer: 5349,
};

export const EXECUTION_MODES = { LocalSize: 17, SignedZeroInfNanPreserve: 4461 };
export const SCOPES = { Device: 1, Workgroup: 2, Subgroup: 3 };
export const SEMANTICS = { AcquireRelease: 0x8, UniformMemory: 0x40, WorkgroupMemory: 0x100 };
export const ACCESS_ALIGNED = 2;
export const LOOP = { Unroll: 1, DontUnroll: 2 };

export type Opcode = keyof typeof OPCODES;
export type StorageClass = keyof typeof STORAGE;
