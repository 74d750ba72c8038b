"""Why a garment is suggested, in words that the shopper's own record bears out."""
