"""The boards that the pages ask particular questions of."""

# These four are always there, fetched or not.
INDEX = "epoch/eci"
LONG_TREND = "arena/text"
VIDEO = "arena/text-to-video"
IMAGE_TO_VIDEO = "arena/image-to-video"

CHARTED = (INDEX, VIDEO, IMAGE_TO_VIDEO)  # under every view that a reader can choose
CATEGORIES = "arena/text-style-control"
VIDEO_TASKS = {
    VIDEO: "Text-to-video",
    IMAGE_TO_VIDEO: "Image-to-video",
    "arena/video-edit": "Editing",
}
