# Godot 3's CPUParticles: `godot3-server --path . --fixed-fps 60 --script steps.gd Fountain|Storm|Torches`.
# Prints the median nanoseconds for each particle in a step, which includes filling the buffer that Godot draws from.
extends SceneTree

const TIMED_STEPS: int = 7

var emitters: Array = []


func _initialize() -> void:
	match OS.get_cmdline_args()[-1]:
		"Fountain":
			emitters = [jet(1000000)]
		"Storm":
			emitters = [storm(200000)]
		"Torches":
			while emitters.size() < 1000:
				emitters.append(jet(100))
	for emitter in emitters:
		root.add_child(emitter)


# Godot takes a random share off the highest speed. Its damping is a constant deceleration, and no drag.
func fading(count: int, life: float, speeds: Vector2, gravity: float, damping: float) -> CPUParticles:
	var emitter := CPUParticles.new()
	emitter.amount = count
	emitter.lifetime = life
	emitter.direction = Vector3.UP
	emitter.initial_velocity = speeds.y
	emitter.initial_velocity_random = 1.0 - speeds.x / speeds.y
	emitter.gravity = Vector3.DOWN * gravity
	emitter.damping = damping
	emitter.color_ramp = Gradient.new()
	emitter.color_ramp.set_color(0, Color.yellow)
	emitter.color_ramp.set_color(1, Color(0, 1, 0, 0))
	return emitter


func jet(count: int) -> CPUParticles:
	var emitter := fading(count, 2.5, Vector2(5, 7), 4.0, 0.4)
	emitter.spread = 28.0
	return emitter


# Its accelerations about the axis and towards the centre do not fall with distance.
func storm(count: int) -> CPUParticles:
	var emitter := fading(count, 4.0, Vector2(1, 3), 9.8, 1.5)
	emitter.spread = 180.0
	emitter.emission_shape = CPUParticles.EMISSION_SHAPE_BOX
	emitter.emission_box_extents = Vector3(3, 1, 3)
	emitter.tangential_accel = 4.0
	emitter.radial_accel = -3.0
	return emitter


# Steps every emitter by so many frames at once, and returns the nanoseconds for each particle.
func step(frames: float) -> float:
	for emitter in emitters:
		emitter.speed_scale = frames
	var start := OS.get_ticks_usec()
	root.propagate_notification(Node.NOTIFICATION_INTERNAL_PROCESS)
	return 1000.0 * (OS.get_ticks_usec() - start) / (emitters.size() * emitters[0].amount)


func _idle(frame: float) -> bool:
	# Slots are used in turn, so after a whole life in long steps all are alive, as they then stay.
	for _third in range(4):
		step(emitters[0].lifetime / 3.0 / frame)
	var costs: Array = []
	while costs.size() < TIMED_STEPS:
		costs.append(step(1.0))
	costs.sort()
	print("step ", costs[TIMED_STEPS >> 1])
	quit()
	return true
