import { Photo } from './filters';

const form = document.querySelector('form')!;
const canvas = document.querySelector('canvas')!;
const status = document.querySelector('p')!;
let photo: Photo | undefined;
let [drawing, stale] = [false, false];

/** While one picture is on its way, only the latest settings wait. */
async function draw(): Promise<void> {
  stale = true;
  if (drawing) return;
  for (drawing = true; stale && photo;) {
    stale = false;
    const [blur, colour, vignette] = ['blur', 'colour', 'vignette'].map((name) =>
      Number(new FormData(form).get(name)),
    );
    try {
      const start = performance.now();
      const image = await photo.filter({ blur, colour, vignette });
      const { width, height } = image;
      Object.assign(canvas, { width, height }).getContext('2d')!.putImageData(image, 0, 0);
      status.textContent = `${width} × ${height} in ${Math.round(performance.now() - start)} ms on ${photo.device}`;
    } catch (error) {
      status.textContent = (error as Error).message;
    }
  }
  drawing = false;
}

async function open(file: File | undefined): Promise<void> {
  if (!file) return;
  try {
    const bitmap = await createImageBitmap(file);
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d')!;
    context.drawImage(bitmap, 0, 0);
    const opened = new Photo(context.getImageData(0, 0, bitmap.width, bitmap.height));
    photo?.dispose();
    photo = opened;
  } catch {
    status.textContent = `${file.name} is not a picture that this browser can read.`;
    return;
  }
  await draw();
}

form.oninput = ({ target }) => {
  const { files } = target as HTMLInputElement;
  return files ? open(files[0]) : draw();
};
ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  event.preventDefault();
  return open(event.dataTransfer?.files[0]);
};
