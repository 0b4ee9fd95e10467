"""The units that are compared, by their names in Unicode's CLDR, and how they convert."""

DAY = 86_400

# Each unit's size in the base unit of its dimension, which is the first part of its name.
SIZES = {
    "mass-microgram": 1e-6,
    "mass-milligram": 1e-3,
    "mass-gram": 1,
    "mass-kilogram": 1e3,
    "mass-ounce": 28.35,
    "mass-pound": 453.6,
    "length-millimeter": 1e-3,
    "length-centimeter": 1e-2,
    "length-meter": 1,
    "length-kilometer": 1e3,
    "length-inch": 0.0254,
    "length-foot": 0.3048,
    "length-mile": 1609.3,
    "area-acre": 4047,
    "area-hectare": 1e4,
    "volume-milliliter": 1e-3,
    "volume-liter": 1,
    "volume-gallon": 3.785,
    "duration-millisecond": 1e-3,
    "duration-second": 1,
    "duration-minute": 60,
    "duration-hour": 3600,
    "duration-day": DAY,
    "duration-week": 7 * DAY,
    "duration-month": 30.4 * DAY,
    "duration-year": 365 * DAY,
    "duration-decade": 3650 * DAY,
    "duration-century": 36_500 * DAY,
    "digital-kilobyte": 1e3,
    "digital-megabyte": 1e6,
    "digital-gigabyte": 1e9,
    "digital-terabyte": 1e12,
    "power-watt": 1,
    "power-kilowatt": 1e3,
    "power-megawatt": 1e6,
    "temperature-celsius": 1,
    "temperature-fahrenheit": 5 / 9,
    "concentr-percent": 1,
}
ZERO_POINTS = {"temperature-celsius": 273.15, "temperature-fahrenheit": 459.67}
PERIODS = [f"duration-{period}" for period in ("minute", "hour", "day", "week", "month", "year")]

# Currencies that share a name count as one: the first of each row, whose kin show which word is that name.
CURRENCIES = {
    "USD": ("CAD", "$ us$ usd"),
    "EUR": ("EUR", "€ eur euro euros"),
    "GBP": ("EGP", "£ gbp"),
    "JPY": ("JPY", "¥ jpy yen 円"),
    "CNY": ("CNY", "¥ cny rmb yuan 元"),
    "INR": ("PKR", "₹ inr"),
    "RUB": ("BYN", "₽ rub"),
    "CHF": ("XPF", "chf"),
    "KRW": ("KPW", "₩ krw"),
}
# Symbols that any language may use beside its own.
SYMBOLS = {
    "mass-microgram": "µg μg mcg",
    "mass-milligram": "mg",
    "mass-gram": "g",
    "mass-kilogram": "kg 公斤",
    "mass-pound": "lbs",
    "length-millimeter": "mm",
    "length-centimeter": "cm",
    "length-meter": "m",
    "length-kilometer": "km 千米",
    "volume-milliliter": "ml",
    "volume-liter": "l",
    "digital-kilobyte": "kb",
    "digital-megabyte": "mb",
    "digital-gigabyte": "gb",
    "digital-terabyte": "tb",
    "temperature-celsius": "°c ℃ ºc",
    "temperature-fahrenheit": "°f ℉ ºf",
    "concentr-percent": "%",
    **{code: symbols for code, (_, symbols) in CURRENCIES.items()},
}
ROUNDING = 0.05  # a converted value may be off by this share


def is_converted(value: float, unit: str, other_value: float, other_unit: str) -> bool:
    """Return whether two measures are the same in different units, as 10 miles and 16 km are."""
    if unit == other_unit or unit not in SIZES or unit.split("-")[0] != other_unit.split("-")[0]:
        return False
    converted = (value + ZERO_POINTS.get(unit, 0)) * SIZES[unit] / SIZES[other_unit]
    allowed = 1 if unit in ZERO_POINTS else ROUNDING * abs(other_value)
    return abs(converted - ZERO_POINTS.get(other_unit, 0) - other_value) <= allowed
