difference() {
  union() {
    cube([30, 20, 8], center = true);
    cylinder(h = 16, r = 7, $fn = 48);
  }
  cylinder(h = 50, r = 4, center = true, $fn = 32);
  for (x = [-11, 11]) translate([x, 0, 4]) sphere(r = 3, $fn = 24);
}
