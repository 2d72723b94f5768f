"""Writes search results as upstream prints them: fixed-width tables, and a line for a road trip."""

from travelplanner_metric.data import Road, format_table

__all__ = ["format_road_trip", "format_table"]


def format_road_trip(mode: str, origin: str, destination: str, road: Road) -> str:
    figures = f"duration: {road.duration}, distance: {road.distance}, cost: {road.cost(mode)}"
    return f"{mode}, from {origin} to {destination}, {figures}"
