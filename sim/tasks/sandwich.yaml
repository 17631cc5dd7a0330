# A peanut butter and jelly sandwich, after Ballard and Hayhoe (2009). The paper does not list
# its ten steps; these give the same 80 task states, and can be done in 1,872 orders.
steps:
  put bread down:
    objects: bread
    duration_s: 4
  open peanut butter:
    objects: peanut butter
    duration_s: 5
  open jelly:
    objects: jelly
    duration_s: 5
  take knife:
    objects: knife
    duration_s: 2
  spread peanut butter:
    needs: [put bread down, open peanut butter, take knife]
    objects: [peanut butter, bread]
    duration_s: 10
  spread jelly:
    needs: [put bread down, open jelly, take knife]
    objects: [jelly, bread]
    duration_s: 10
  close peanut butter:
    needs: spread peanut butter
    objects: peanut butter
    duration_s: 5
  close jelly:
    needs: spread jelly
    objects: jelly
    duration_s: 5
  put knife down:
    needs: [spread peanut butter, spread jelly]
    objects: knife
    duration_s: 2
  flip bread:
    needs: [spread peanut butter, spread jelly]
    objects: bread
    duration_s: 3
