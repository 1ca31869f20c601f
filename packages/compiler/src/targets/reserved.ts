// Words that some target or its standard library claims. One list keeps names alike on all targets.

const C = `alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class compl
concept const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype
default delete do double dynamic_cast else enum errno explicit export extern false float for friend
goto if inline int linux long main mutable namespace new noexcept not not_eq nullptr offsetof operator
or or_eq private protected public register reinterpret_cast requires restrict return short signed
sizeof static static_assert static_cast stderr stdin stdout struct switch template this thread_local
throw true try typedef typeid typename typeof union unix unsigned using virtual void volatile while
xor xor_eq i386 defined`;

const CUDA_AND_OPENCL = `blockDim blockIdx gridDim threadIdx warpSize dim3 barrier complex constant
generic global half imaginary kernel kernel_exec local pipe quad read_only read_write uchar uint ulong
uniform ushort vec_step write_only mul_hi popcount`;

const WGSL = `abstract active alias array as asm_fragment async atomic attribute await become bitcast
cast coherent column_major common compile compile_fragment const_assert continuing crate debugger
demote demote_to_helper diagnostic discard enable extends external fallthrough filter final finally fn
from function fxgroup get groupshared highp impl implements import instanceof interface layout let
loop lowp macro macro_rules match mediump meta mod module move mut nil noinline nointerpolation
non_coherent noncoherent noperspective null of override package packoffset partition pass patch
pixelfragment precise precision premerge priv ptr pub read readonly ref regardless require resource sampler
self set shared smooth snorm std storage subroutine super target trait type unless unorm unsafe
unsized use var varying wgsl where with workgroup writeonly yield binding_array countLeadingZeros
countOneBits select extractBits insertBits subgroupBallot subgroupShuffle storageBarrier workgroupBarrier workgroupUniformLoad`;

const JAVASCRIPT = 'arguments eval in undefined';

const FUNCTIONS = `abs acos acosh asin asinh atan atan2 atanh cbrt ceil clz cos cosh exp expm1 fabs floor
fma fmax fmin fmod hypot isfinite isnan log log10 log1p log2 max min pow rint round sin sinh sqrt tan
tanh trunc`;

const WORDS = new Set(
  [C, CUDA_AND_OPENCL, WGSL, JAVASCRIPT, FUNCTIONS, FUNCTIONS.replace(/\w+/g, '$&f')].flatMap(
    (list) => list.split(/\s+/),
  ),
);

const PATTERNS = [
  // Ours, the vendors', and macros, which are in capitals.
  /^(ss|cl|cuda|native|atom|atomic|convert|as|get|make|texture)(_|[A-Z])|^ss$|^SS_|^[A-Z].*[^_]$/,
  /_t$|^(global|thread|block|grid|warp)(Idx|Dim|Size)_[xyz]$|^v(load|store)\d*$/,
  // Vector and scalar types.
  /^(u?(char|short|int|long|longlong)|float|double|half|bool|quad|vec|mat)\d+(x\d+)?[iufh]?$|^[iuf](16|32|64)$/,
];

const IN_JAVASCRIPT = new Set(
  `${JAVASCRIPT} await break case catch class const continue debugger default delete do else enum export extends false finally for function
  if implements import instanceof interface let new null package private protected public return static super switch this throw true try typeof
  var void while with yield Infinity NaN Math Number BigInt Object DataView ArrayBuffer`.split(
    /\s+/,
  ),
);

/** A closure keeps more of the user's names, for the debugger. */
export const isReservedInJavaScript = (name: string): boolean =>
  IN_JAVASCRIPT.has(name) || /^ss_|Array$|(Idx|Dim)_[xyz]$/.test(name);

export const isReservedAnywhere = (name: string): boolean =>
  WORDS.has(name) || PATTERNS.some((pattern) => pattern.test(name));
