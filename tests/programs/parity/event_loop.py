import asyncio
async def twice(n):
    await asyncio.sleep(0.01)
    return 2 * n
async def main():
    print(await asyncio.gather(twice(1), twice(2)))
asyncio.run(main())
