import time


class Motor:
    """One axis, in a device's own counts. While powered it runs to its goal in real time."""

    def __init__(self, counts_per_deg, centre=0, powered=True):
        self.counts_per_deg, self.centre, self.powered = counts_per_deg, centre, powered
        self.speed = 300 * counts_per_deg
        self._from = self.goal = centre
        self._since_s = time.monotonic()

    @property
    def position(self):
        reach = self.speed * (time.monotonic() - self._since_s) if self.powered else 0
        return min(max(self.goal, self._from - reach), self._from + reach)

    @property
    def deg(self):
        return (self.position - self.centre) / self.counts_per_deg

    def change(self, **attributes):
        self._from, self._since_s = self.position, time.monotonic()
        vars(self).update(attributes)

    def place(self, position):
        """Turn it by hand. One that has power holds there; a limp one keeps its old goal."""
        self.change(_from=position, goal=position if self.powered else self.goal)
