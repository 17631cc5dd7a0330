# What follows the sandwich.
steps:
  take bottle:
    objects: bottle
    duration_s: 2
    behaviours: right hand
  pour drink:
    needs: take bottle
    objects: cup
    duration_s: 5
    behaviours: right hand
  put bottle down:
    needs: pour drink
    objects: bottle
    duration_s: 2
    behaviours: right hand
