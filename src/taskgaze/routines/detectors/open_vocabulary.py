"""Finding whatever the labels describe, with OWL-ViT (Minderer et al. 2022). It needs torch."""

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.errors import InputError, needs_extra
from taskgaze.geometry.view import View
from taskgaze.robot import Context
from taskgaze.routines.detectors.boxes import best_boxes
from taskgaze.routines.protocols import Findings
from taskgaze.settings import Settings


class OpenVocabularySettings(Settings):
    """The `open-vocabulary` detector."""

    model: str = Field(
        "google/owlvit-base-patch32", description="An OWL-ViT model's hub name, or its folder."
    )
    prompts: dict[str, str] = Field({}, description="Words for a label; by default the label.")
    min_score: float = Field(0.1, gt=0, lt=1, description="Less certain boxes are dropped.")


class OpenVocabularyDetector:
    """Embeds the words once, so that a frame costs only the image half of the network."""

    Settings = OpenVocabularySettings

    def __init__(self, settings: OpenVocabularySettings, context: Context) -> None:
        self._labels = list(dict.fromkeys([*context.labels, *settings.prompts]))
        if not self._labels:
            raise InputError("camera.detector: nothing to look for; add a `track` with a label.")
        with needs_extra("learned", "The open-vocabulary detector"):
            from transformers import AutoTokenizer, OwlViTForObjectDetection

            from taskgaze.priority.learned.pretrained import load_network, model_folder

        self._min_score = settings.min_score
        self._network = load_network(OwlViTForObjectDetection, settings.model)
        words = [settings.prompts.get(label, label.replace("_", " ")) for label in self._labels]
        tokens = AutoTokenizer.from_pretrained(model_folder(settings.model))(
            [f"a photo of a {each}" for each in words],
            padding="max_length",
            truncation=True,
            max_length=self._network.config.text_config.max_position_embeddings,
            return_tensors="pt",
        ).to(self._network.device)
        owlvit = self._network.owlvit
        pooled = owlvit.text_model(tokens.input_ids, tokens.attention_mask).pooler_output
        self._queries = owlvit.text_projection(pooled)[None]

    def measure(self, rgb: Image, view: View) -> Findings:
        from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

        from taskgaze.priority.learned.pretrained import network_input

        network, side_px = self._network, self._network.config.vision_config.image_size
        pixels = network_input(network, rgb, (side_px, side_px), OPENAI_CLIP_MEAN, OPENAI_CLIP_STD)
        grid = network.image_embedder(pixels)[0]
        patches = grid.flatten(1, 2)
        scores = network.class_predictor(patches, self._queries)[0][0].float().sigmoid()
        shares = network.box_predictor(patches, grid)[0].float().cpu().numpy()
        boxes_px = shares * np.tile([view.lens.width_px, view.lens.height_px], 2)
        return Findings(
            [
                detection
                for label, column in zip(self._labels, scores.T.cpu().numpy(), strict=True)
                for detection in best_boxes(label, boxes_px, column, self._min_score)
            ]
        )
