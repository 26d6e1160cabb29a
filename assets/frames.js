// Hands the what-if frames to the result panel. They come second, so the answer need not wait.
export default function ({ data }) {
  window.oncurveFrames = JSON.parse(new TextDecoder().decode(data));
  document.querySelector(".oc-result")?.panel?.takeFrames();
}
