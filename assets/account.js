// The server closes the tab's connection when its session ends. This takes the patient off screen.
export default function ({ parentElement, data }) {
  const leave = () => location.replace("/auth/signed-out");
  // A tab belongs to its first user, though it reconnects with the cookie of whoever signs in next.
  const owner = (document.body.dataset.owner ??= `${data.name}, ${data.role}`);
  if (owner !== `${data.name}, ${data.role}`) return leave();
  const label = parentElement.querySelector(".oc-account span");
  label.textContent = data.name;
  label.title = owner;
  const check = async () => {
    const options = { signal: AbortSignal.timeout(4000) };
    const reply = await fetch("/auth/session", options).catch(() => null);
    const said = (name) => decodeURIComponent(reply.headers.get(`x-oncurve-${name}`));
    const isOwner = reply?.ok && owner === `${said("user")}, ${said("role")}`;
    // Without an answer, the session may have ended.
    document.body.classList.toggle("oc-unconfirmed", !isOwner);
    if (reply?.status === 401 || (reply?.ok && !isOwner)) leave();
    else parentElement.querySelector(".oc-offline").togglePopover(!isOwner);
  };
  const timer = setInterval(check, 5000);
  const stop = new AbortController();
  document.addEventListener("visibilitychange", check, { signal: stop.signal });
  // Leaving for the signed-out page would cut short the provider's own sign-out.
  const end = () => (clearInterval(timer), stop.abort());
  label.parentElement.addEventListener("submit", end, { signal: stop.signal });
  return end;
}
