// Keeps every time axis, and the reason for the look, in step with the video.
const video = document.querySelector("video");
const reason = document.getElementById("reason");
const axes = [...document.querySelectorAll(".over-time")].map((element) => ({
  element,
  shares: element.dataset.shares.split(",").map(Number),
  limits: element.dataset.limits.split(",").map(Number),
}));

function rescale(value, [from0, from1], [to0, to1]) {
  return to0 + Math.min(Math.max((value - from0) / (from1 - from0), 0), 1) * (to1 - to0);
}

function show(timeS) {
  for (const { element, shares, limits } of axes) {
    element.querySelector(".cursor").style.left = `${100 * rescale(timeS, limits, shares)}%`;
  }
  const [startS, winner, why] = looks.findLast(([fromS]) => fromS <= timeS + 1e-3) ?? looks[0];
  reason.textContent = `${startS.toFixed(1)} s: ${why}`;
  reason.style.borderColor = colours.get(winner) ?? "";
}

for (const { element, shares, limits } of axes) {
  element.onpointerdown = element.onpointermove = (event) => {
    if (!event.buttons) return;
    const box = element.getBoundingClientRect();
    const timeS = rescale((event.clientX - box.left) / box.width, shares, limits);
    if (video) {
      video.pause();
      video.currentTime = timeS;
    }
    show(timeS);
  };
}

function follow() {
  show(video.currentTime);
  if (!video.paused) requestAnimationFrame(follow);
}

if (video) video.onplay = video.onseeked = follow;
if (video) follow();
else show(looks[0][0]);
