// What is asked of each package. A use gives numbers, which must not change.
const [WIDTH, HEIGHT] = [96, 64];

const noise = (Type, length, scale = 256) =>
  Type.from(
    { length },
    (_, i) => ((Math.imul(i + 1, 0x9e3779b1) >>> 20) / 4096) * scale * (0.6 + 0.4 * ((i >> 7) & 1)),
  );
const pixels = (Type = Uint8ClampedArray) => noise(Type, 4 * WIDTH * HEIGHT);
const picture = (data = pixels()) => ({ data, width: WIDTH, height: HEIGHT });

const points = (count, axes) => {
  const all = noise(Float64Array, count * axes, 1).map((x, i) => x + Math.sin(i * i));
  return Array.from({ length: count }, (_, i) => [...all.subarray(i * axes, (i + 1) * axes)]);
};

/** Runs a package that needs a global replaced. */
function replacing(owner, name, value, action) {
  const old = owner[name];
  owner[name] = value;
  try {
    return action();
  } finally {
    owner[name] = old;
  }
}

module.exports = {
  'bitmap-sdf'(sdf) {
    const options = { width: WIDTH, height: HEIGHT };
    return replacing(globalThis, 'window', globalThis, () => [sdf(pixels(), options)]);
  },
  delaunator: (Delaunator) => [Delaunator.from(points(2000, 2)).triangles],
  'face-normals': (normals) => [normals(Float32Array.from(points(900, 3).flat()))],
  'floyd-steinberg': (dither) => [dither(picture()).data],
  'fourier-transform': (spectrum) => [spectrum(noise(Float64Array, 1024, 1))],
  glur(blur) {
    const data = pixels();
    blur(data, WIDTH, HEIGHT, 3);
    return [data];
  },
  normals({ vertexNormals, faceNormals }) {
    const faces = Array.from({ length: 298 }, (_, i) => [i, i + 1, i + 2]);
    return [vertexNormals, faceNormals].map((normals) => normals(faces, points(300, 3)).flat());
  },
  'perlin-noise'({ generatePerlinNoise }) {
    const white = noise(Float64Array, WIDTH * HEIGHT, 1).values();
    return replacing(
      Math,
      'random',
      () => white.next().value,
      () => [generatePerlinNoise(WIDTH, HEIGHT)],
    );
  },
  'resize-image-data': (resize) =>
    ['nearest-neighbor', 'bilinear-interpolation'].map(
      (how) => resize(picture(), 50, 70, how).data,
    ),
  'rotate-image-data': (rotate) => [rotate(picture(), 180).data],
  sobel: (sobel) => [sobel(picture())],
  blurhash({ encode, decode }) {
    return [decode(encode(pixels(), WIDTH, HEIGHT, 4, 3), 32, 32)];
  },
  'dsp.js'({ FFT, DFT, WindowFunction, DSP }) {
    const [fft, dft] = [new FFT(1024, 44100), new DFT(128, 44100)];
    const signal = new WindowFunction(DSP.HANN).process(noise(Float64Array, 1024, 1));
    fft.forward(signal);
    dft.forward(signal.subarray(0, 128));
    return [fft.spectrum, dft.spectrum, fft.inverse(), DSP.invert(signal), [DSP.Peak(signal)]];
  },
  'fft.js'(FFT) {
    const fft = new FFT(1024);
    const [spectrum, back] = [new Float64Array(2048), new Float64Array(2048)];
    fft.transform(
      spectrum,
      fft.toComplexArray(noise(Float64Array, 1024, 1), new Float64Array(2048)),
    );
    fft.inverseTransform(back, spectrum);
    return [spectrum, fft.fromComplexArray(back, new Float64Array(1024))];
  },
  'jpeg-js'({ encode, decode }) {
    const { data } = encode(picture(), 80);
    return [data, decode(data, { useTArray: true }).data];
  },
  jsfeat({ matrix_t: Matrix, imgproc, matmath, U8C1_t, S32C2_t, F32C1_t }) {
    const [grey, blurred, small] = [1, 1, 2].map(
      (by) => new Matrix(WIDTH / by, HEIGHT / by, U8C1_t),
    );
    const slopes = new Matrix(WIDTH, HEIGHT, S32C2_t);
    imgproc.grayscale(pixels(), WIDTH, HEIGHT, grey);
    imgproc.equalize_histogram(grey, blurred);
    imgproc.gaussian_blur(blurred, grey, 5);
    imgproc.pyrdown(grey, small);
    imgproc.sobel_derivatives(grey, slopes);
    imgproc.canny(grey, blurred, 20, 50);
    const [a, square, sum] = [0, 1, 2].map(() => new Matrix(20, 20, F32C1_t));
    a.data.set(noise(Float32Array, 400, 1));
    matmath.multiply(square, a, a);
    matmath.transpose(sum, square);
    return [grey, blurred, small, slopes, sum].map(({ data }) => data);
  },
  'ml-convolution'({ directConvolution, fftConvolution }) {
    const [signal, kernel] = [noise(Float64Array, 500, 1), noise(Float64Array, 7, 1)];
    return [directConvolution(signal, kernel), fftConvolution(signal, kernel)];
  },
  'ml-matrix'({ Matrix, inverse, SingularValueDecomposition }) {
    const a = Matrix.from1DArray(20, 20, [...noise(Float64Array, 400, 1)]).add(Matrix.eye(20));
    return [a.mmul(inverse(a)).to1DArray(), new SingularValueDecomposition(a).diagonal];
  },
  'ndarray-fft'(fft, load) {
    const [real, imaginary] = [noise(Float64Array, 30 * 16, 1), new Float64Array(30 * 16)];
    fft(1, ...[real, imaginary].map((data) => load('ndarray')(data, [30, 16])));
    return [real, imaginary];
  },
  pako({ deflate, inflate }) {
    return [deflate(pixels(Uint8Array)), inflate(deflate(pixels(Uint8Array)))];
  },
  async pica(pica) {
    const sizes = {
      width: WIDTH,
      height: HEIGHT,
      toWidth: 40,
      toHeight: 30,
      unsharpAmount: 80,
      unsharpRadius: 1,
    };
    return [
      await (pica.default ?? pica)({ features: ['js'] }).resizeBuffer({
        src: pixels(Uint8Array),
        ...sizes,
      }),
    ];
  },
  pixelmatch(compare) {
    const out = new Uint8Array(4 * WIDTH * HEIGHT);
    return [[compare(pixels(), pixels().reverse(), out, WIDTH, HEIGHT)], out];
  },
  pngjs({ PNG }) {
    const file = PNG.sync.write({ ...picture(Buffer.from(pixels())), gamma: 0 });
    const read = PNG.sync.read(file);
    PNG.adjustGamma(Object.assign(read, { gamma: 0.7 }));
    return [file, read.data];
  },
  'ssim.js'({ ssim }) {
    return ['fast', 'original', 'bezkrovny', 'weber'].map(
      (kind) => ssim(picture(), picture(pixels().reverse()), { ssim: kind }).ssim_map.data,
    );
  },
  'stackblur-canvas'({ imageDataRGBA }) {
    return [imageDataRGBA(picture(), 0, 0, WIDTH, HEIGHT, 4).data];
  },
  'upng-js'({ encode, decode, toRGBA8 }) {
    const files = [0, 64].map((colours) => encode([pixels().buffer], WIDTH, HEIGHT, colours));
    return files.flatMap((file) => [
      new Uint8Array(file),
      new Uint8Array(toRGBA8(decode(file))[0]),
    ]);
  },
};
