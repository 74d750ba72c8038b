"""SigLIP on ONNX Runtime: building its two towers and running them. No Django here."""
