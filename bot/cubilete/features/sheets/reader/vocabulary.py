"""Words that tell a sheet's furniture from its traits, in folded Spanish and English."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Labels and headings.
CHARACTER = _words("nombre name personaje character pj pnj npc pc criatura creature")
FIELD = _words("concepto concept jugador jugadora player fecha date campaña campaign fuente source")
GEAR = _words(
    """equipo equipment equipamiento inventario inventory objeto objetos item items gear posesiones
    possessions pertenencias belongings mochila backpack tesoro treasure botin loot vehiculo
    vehiculos vehicle vehicles"""
)
PROSE = (FIELD | GEAR) | _words(
    """nota notas note notes historia history trasfondo background descripcion description
    comentario comentarios comment comments aspecto appearance biografia biography tacticas
    tactics"""
)
SKILLS_TOO = _words(
    """historia history aspecto appearance trasfondo background equipo equipment tacticas tactics
    vehiculo vehiculos vehicle vehicles"""
)
"""Those of the words above that are a trait when only a number follows."""
TITLE = _words("ficha hoja sheet pagina page sesion session capitulo chapter")
COLLECTION = _words(
    """bestiario bestiary pnjs npcs personajes characters criaturas creatures enemigos enemies
    monstruos monsters adversarios antagonistas encuentro encounter animales animals"""
)
TOTAL = _words("total totales subtotal suma sum")
SECTION = _words(
    """atributo atributos attribute attributes habilidad habilidades skill skills rasgo rasgos
    trait traits caracteristica caracteristicas stat stats combate combat secundarios derivados"""
)
GROUP = SECTION | _words(
    """talentos talents tecnicas conocimientos knowledge knowledges virtudes virtues pericias
    competencias proficiencies capacidades aptitudes abilities characteristics estadisticas
    salvaciones saves saving tiradas defensas defences defenses sentidos senses idiomas lenguas
    languages disciplinas disciplines poderes powers magia magic hechizos conjuros spells ventajas
    desventajas meritos merits trasfondos backgrounds especialidades ataques attacks acciones
    actions fisico fisica fisicos fisicas physical mental mentales social sociales cuerpo body
    mente mind espiritu spirit primarios primarias primary secundarias secondary derivadas derived
    basicas basic generales general otros otras other datos valores perfil profile"""
)
"""Labels under which the names are the character's own traits."""

# Traits that most games have.
ATTRIBUTES = _words(
    """agilidad fuerza destreza logica percepcion resistencia voluntad inteligencia carisma
    constitucion sabiduria astucia vigor agility strength dexterity logic perception stamina
    willpower intelligence charisma constitution wisdom wits
    agi fue des log per res vol int car con sab pod tam str dex wis cha wil pow siz"""
)
LIFE = _words("vida pv pg pdv salud heridas golpes life hp health wounds")
COMMON_TRAITS = (ATTRIBUTES - {"con", "per", "car", "log"}) | _words(
    """pelea esquiva esquivar sigilo medicina iniciativa brawl dodge stealth medicine initiative"""
)
KNOWN_TRAITS = (ATTRIBUTES | LIFE | COMMON_TRAITS) | _words(
    "armadura armour armor ca ac defensa defence defense movimiento movement move velocidad speed"
)
RATING = _words(
    """terrible pobre malo mala mediocre normal regular bueno buena grande excelente enorme
    fantastico epico legendario novato aprendiz experto maestro poor average fair good great superb
    fantastic epic legendary novice trained expert master"""
)
DEGREES = _words("gran alta baja super buena mala great high low greater iron max maximum")
AFTER_A_VALUE = RATING | _words(
    """diminuto pequeño pequeña mediano mediana tiny small medium large huge años years kg kilos m
    cm metros pies ft feet puntos points"""
)

# What gives a sentence away.
ARTICLES = _words("el la los las un una unos unas su sus mi mis the an his her their my")
JOINING = ARTICLES | _words(
    """a al de del y o e en con por para que desde hasta es son tiene debe le se
    of to in on at and or with for from since is are has owes was by"""
)
VERBS = _words(
    """es son era fue esta estan tiene tienen tenia vive viven lleva llevan debe mide pesa cobra
    gana cuesta trabaja duerme habla odia teme busca quiere puede suele sabe conoce ataca aparece
    hay ver vease le se que cuando si pero porque is are was were has have had owes lives lived
    works carries weighs costs speaks hates fears wants can knows appears born see he she it they
    who when if but because"""
) - {"fue", "ver", "see"}
NUMBERED = _words(
    """piso planta puerta portal numero nº habitacion sala celda anden pagina pag capitulo tomo
    siglo dia ronda turno floor room apartment number page chapter day round turn version"""
)
ADDRESS = _words("calle avenida plaza paseo apartado street avenue")

# The headings of a table with a trait on each row.
INDEX_COLUMN = _words("# n no nº id num index") | {""}
NAME_COLUMN = (SECTION | CHARACTER | _words("pericia talento aptitud ability")) - {
    "combate",
    "combat",
}
VALUE_COLUMN = _words(
    "valor valores value values nivel level puntuacion score puntos points rango rank grado rating"
)
OTHER_NUMBER_COLUMN = TOTAL | _words(
    "base bono bonus bonificador mod modificador modifier coste cost"
)
LINK_COLUMN = _words("link vinculo enlace atributo attribute")

# Weapons and other things with figures of their own.
WEAPONS = _words("arma armas weapon weapons armamento")
DAMAGE = _words("daño dano damage dmg")
WEAPON_VALUE = _words("habilidad skill valor value tirada roll ataque attack")
GOODS_FIGURES = _words("peso weight precio price coste cost cantidad cant quantity qty unidades")
WEAPON_FIGURES = GOODS_FIGURES | _words(
    """alcance range iniciativa initiative municion ammo cargador balas cadencia rof precision
    accuracy penetracion critico critical tipo type notas notes recarga reload manos hands bono
    bonus"""
)
FIGURES = WEAPON_FIGURES | DAMAGE | WEAPON_VALUE
NOTHING = _words("ninguna ninguno nada no none nothing")
