package dev.coppice.type;

import java.io.Serializable;

/** A parameterized type's parameters: the length of STRING(10), or the precision and scale of NUMERIC(5, 2). */
public record TypeLimits(int size, int scale) implements Serializable {}
