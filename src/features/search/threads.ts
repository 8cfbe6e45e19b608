/** For the threads that search and index. Small, so that garbage is collected before it adds up. */
export const resourceLimits = { maxYoungGenerationSizeMb: 24 };
