"""The ceiling: a discord.py bot that answers /sombra with one embed and does nothing else."""

import os

import discord

client = discord.Client(intents=discord.Intents(guilds=True))
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def sombra(interaction: discord.Interaction, ref: str, mod: str = "") -> None:
    card = discord.Embed(title="Sombra", description=f"{ref} {mod}")
    card.add_field(name="Total", value="16")
    await interaction.response.send_message(embed=card)


if __name__ == "__main__":
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
