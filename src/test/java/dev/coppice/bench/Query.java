package dev.coppice.bench;

import java.util.Random;
import java.util.function.Function;

/**
 * A shape of query, whose values are drawn afresh for each round.
 *
 * @param tolerance the share by which two answers' numbers may differ, or 0 if they are exact
 */
record Query(String name, double tolerance, Function<Random, Sql> draw) {

    Query(String name, Function<Random, Sql> draw) {
        this(name, 0, draw);
    }
}
