export interface UploadContent {
  file: Blob;
  onProgress?: (sentBytes: number) => void;
  signal?: AbortSignal;
}

/** Like `fetch`, which cannot tell how much of a body it has sent. */
export function sendFile(
  method: string,
  url: string,
  headers: Headers,
  { file, onProgress, signal }: UploadContent,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(method, url);
    for (const [name, value] of headers) {
      request.setRequestHeader(name, value);
    }
    request.upload.onprogress = ({ loaded }) => onProgress?.(loaded);
    request.onloadend = () => {
      if (request.status === 0) {
        reject(new Error("The upload broke off. Check the connection, and try again."));
      } else {
        resolve(new Response(request.responseText || null, { status: request.status }));
      }
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
