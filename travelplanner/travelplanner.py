from travelplanner_metric.travelplanner_metric import TravelPlanner  # noqa: F401
