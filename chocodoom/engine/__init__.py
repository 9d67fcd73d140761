"""The C engine as Python objects. No other package touches the binding."""
