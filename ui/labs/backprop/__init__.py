"""One step under the microscope: /backprop."""
