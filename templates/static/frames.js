// The versions of a block that were written at build time, loaded once and only when asked for.
// They come as a script, since a page opened from disk cannot fetch.
function framesLoader(block) {
  let loading = null;
  return () => (loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: block.dataset.frames });
    script.onload = () => resolve((at) => script.data.frames[at].map((piece) => script.data.pieces[piece]).join(""));
    script.onerror = () => reject(loading = null);
    document.head.append(script);
  }));
}
