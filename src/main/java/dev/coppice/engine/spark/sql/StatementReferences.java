package dev.coppice.engine.spark.sql;

import dev.coppice.metadata.Column;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Collects what a statement refers to by name, and must be given: Java functions, and files. */
final class StatementReferences {
    private static final AtomicLong TABLES = new AtomicLong();

    /** Files, and those of their columns that are read. */
    record Source(List<Path> files, List<Column> columns) {}

    private final Map<String, JavaCall> calls = new LinkedHashMap<>();
    private final Map<Source, String> sources = new LinkedHashMap<>();

    String nameOf(JavaCall call) {
        String name = call.name();
        calls.putIfAbsent(name, call);
        return name;
    }

    /** The name is the session's while Spark analyzes the statement, so no other statement has it. */
    String nameOf(Source source) {
        return sources.computeIfAbsent(source, any -> "t" + TABLES.incrementAndGet());
    }

    Map<String, JavaCall> calls() {
        return calls;
    }

    Map<Source, String> sources() {
        return sources;
    }
}
