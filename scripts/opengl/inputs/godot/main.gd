# A sky, two lights with shadows, metals, instances, particles, glow and a label.
# With --plain, it has no sky and no glow.
extends Spatial

var spun = MultiMeshInstance.new()


func material(color, metallic, roughness):
	var made = SpatialMaterial.new()
	made.albedo_color = color
	made.metallic = metallic
	made.roughness = roughness
	made.vertex_color_use_as_albedo = true
	return made


func add(node, place):
	add_child(node)
	node.translation = place
	return node


func add_mesh(mesh, surface, place):
	var instance = add(MeshInstance.new(), place)
	instance.mesh = mesh
	instance.material_override = surface


func add_camera():
	var camera = add(Camera.new(), Vector3(0, 4, 8))
	camera.look_at(Vector3(0, 1, 0), Vector3.UP)
	var world = Environment.new()
	world.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	world.ambient_light_energy = 0.4
	world.tonemap_exposure = 0.7
	camera.environment = world
	if "--plain" in OS.get_cmdline_args():
		world.background_mode = Environment.BG_COLOR
		world.background_color = Color.steelblue
		world.ambient_light_color = Color.lightblue
		return
	world.background_mode = Environment.BG_SKY
	world.background_sky = ProceduralSky.new()
	world.background_sky.texture_size = ProceduralSky.TEXTURE_SIZE_256
	world.background_sky.radiance_size = Sky.RADIANCE_SIZE_32
	world.glow_enabled = true


func add_cubes():
	var cubes = MultiMesh.new()
	cubes.transform_format = MultiMesh.TRANSFORM_3D
	cubes.color_format = MultiMesh.COLOR_8BIT
	cubes.mesh = CubeMesh.new()
	cubes.instance_count = 24
	for i in 24:
		var turn = Basis(Vector3.UP, i * TAU / 24).scaled(Vector3.ONE * 0.3)
		cubes.set_instance_transform(i, Transform(turn, turn.x * 15))
		cubes.set_instance_color(i, Color.from_hsv(i / 24.0, 0.8, 1))
	add(spun, Vector3(0, 0.5, 0)).multimesh = cubes
	spun.material_override = material(Color.white, 0, 0.6)


func add_sparks():
	var sparks = add(Particles.new(), Vector3(0, 2.2, 0))
	sparks.amount = 60
	sparks.process_material = ParticlesMaterial.new()
	sparks.process_material.initial_velocity = 6
	sparks.draw_pass_1 = CubeMesh.new()
	sparks.draw_pass_1.size = Vector3.ONE * 0.12


func _ready():
	add_camera()
	var sun = add(DirectionalLight.new(), Vector3.ZERO)
	sun.rotation_degrees = Vector3(-50, 40, 0)
	sun.shadow_enabled = true
	var lamp = add(OmniLight.new(), Vector3(1.3, 2, 2.5))
	lamp.light_color = Color.orange
	lamp.shadow_enabled = true
	var ground = PlaneMesh.new()
	ground.size = Vector2(16, 16)
	add_mesh(ground, material(Color.dimgray, 0, 0.9), Vector3.ZERO)
	for i in 3:
		add_mesh(SphereMesh.new(), material(Color.gold, i / 2.0, 0.3), Vector3(2.4 * (i - 1), 1, 0))
	add_cubes()
	add_sparks()
	var label = Label.new()
	label.text = "Godot's GLES3 renderer"
	add_child(label)


func _process(step):
	spun.rotate_y(step)
