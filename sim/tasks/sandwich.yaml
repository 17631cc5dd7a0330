# A peanut butter and jelly sandwich, after Ballard and Hayhoe (2009). The paper does not list
# its ten steps; these give the same 80 task states, and can be done in 1,872 orders.
steps:
  put bread down:
    objects: bread
    duration_s: 4
    behaviours: left hand
  open peanut butter:
    objects: peanut butter
    duration_s: 5
    behaviours: left hand
  open jelly:
    objects: jelly
    duration_s: 5
    behaviours: left hand
  take knife:
    objects: knife
    duration_s: 2
    behaviours: right hand
  spread peanut butter:
    needs: [put bread down, open peanut butter, take knife]
    objects: [peanut butter, bread]
    duration_s: 10
    behaviours: right hand
  spread jelly:
    needs: [put bread down, open jelly, take knife]
    objects: [jelly, bread]
    duration_s: 10
    behaviours: right hand
  close peanut butter:
    needs: spread peanut butter
    objects: peanut butter
    duration_s: 5
    behaviours: left hand
  close jelly:
    needs: spread jelly
    objects: jelly
    duration_s: 5
    behaviours: left hand
  put knife down:
    needs: [spread peanut butter, spread jelly]
    objects: knife
    duration_s: 2
    behaviours: right hand
  flip bread:
    needs: [spread peanut butter, spread jelly]
    objects: bread
    duration_s: 3
    behaviours: left hand
