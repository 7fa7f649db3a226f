package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names the engine that a job runs on. */
public enum EngineKind {
    EMBEDDED,
    SPARK;

    /** The job label that asks for one, since every BigQuery client can set labels. */
    public static final String LABEL = "coppice_engine";

    /** Null if the labels leave it to the job's size. */
    public static @Nullable EngineKind askedBy(Map<String, String> labels) {
        String name = labels.get(LABEL);
        return name == null
                ? null
                : switch (name) {
                    case "embedded" -> EMBEDDED;
                    case "spark" -> SPARK;
                    default ->
                        throw CoppiceException.invalid(
                                "The label " + LABEL + " must be spark or embedded, but it is \"" + name + "\"");
                };
    }
}
