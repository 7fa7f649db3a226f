package dev.coppice.history;

import dev.coppice.metadata.EngineKind;

/**
 * Records which engine ran a statement, and why.
 *
 * @param reason a sentence for the user; empty where there was no choice and they asked for none
 */
public record Placement(EngineKind engine, String reason) {

    public static Placement embedded(String reason) {
        return new Placement(EngineKind.EMBEDDED, reason);
    }

    public Placement withScanCache() {
        return new Placement(engine, (reason + " It read from the scan cache.").strip());
    }

    public boolean isSpark() {
        return engine == EngineKind.SPARK;
    }
}
