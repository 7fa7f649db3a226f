package dev.coppice.sql.function;

/**
 * A property is a fact about a function that other parts rely on, declared with {@link SqlFunction#with}. The analyzer,
 * the optimizer, pruning and the engines ask for properties instead of names.
 */
public sealed interface Property permits SqlFunction.Trait, Transform, EpochUnit, ValueTest, Statistic, ValueGrowth {}
