"""Fashion flats, drawn from a garment's attributes."""

from PIL import Image

from stylist.demo.drawing import bags, dresses, outerwear, shoes, skirts, tops, trousers
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import fabric_of
from stylist.demo.drawing.pen import Pen

SHAPES = {
    "T-shirt": tops.t_shirt,
    "Vest top": tops.vest,
    "Polo shirt": tops.polo_shirt,
    "Shirt": tops.shirt,
    "Blouse": tops.blouse,
    "Jumper": tops.jumper,
    "Cardigan": tops.cardigan,
    "Sweatshirt": tops.sweatshirt,
    "Hoodie": tops.hoodie,
    "Jeans": trousers.jeans,
    "Chinos": trousers.chinos,
    "Trousers": trousers.tailored,
    "Joggers": trousers.joggers,
    "Leggings": trousers.leggings,
    "Shorts": trousers.shorts,
    "Skirt": skirts.skirt,
    "Skater": dresses.skater,
    "Smock": dresses.smock,
    "Wrap": dresses.wrap,
    "Shirt dress": dresses.shirt_dress,
    "Bodycon": dresses.bodycon,
    "Slip dress": dresses.slip,
    "Blazer": outerwear.blazer,
    "Coat": outerwear.coat,
    "Trench": outerwear.trench_coat,
    "Raincoat": outerwear.raincoat,
    "Puffer": outerwear.puffer,
    "Bomber": outerwear.bomber,
    "Trucker": outerwear.trucker,
    "Biker": outerwear.biker,
    "Trainers": shoes.trainers,
    "Boots": shoes.boots,
    "Heels": shoes.heels,
    "Loafers": shoes.loafers,
    "Derbies": shoes.derbies,
    "Flats": shoes.ballet_flats,
    "Sandals": shoes.sandals,
    "Tote": bags.tote,
    "Crossbody": bags.crossbody,
    "Handbag": bags.shoulder_bag,
    "Backpack": bags.backpack,
    "Holdall": bags.holdall,
}


def draw(design: Design) -> Image.Image:
    pen = Pen(fabric_of(design))
    SHAPES[design.shape](pen, design)
    return pen.picture()
