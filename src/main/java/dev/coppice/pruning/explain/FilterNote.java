package dev.coppice.pruning.explain;

/**
 * A filter note says what one filter did for a scan.
 *
 * @param filter as the scan has it, with its constants worked out
 */
public record FilterNote(String filter, Effect effect, String sentence) {

    public enum Effect {
        /** BigQuery would skip data by it too. */
        LOWERS_BYTES,
        /** Only we skip data by it. */
        LOWERS_READING,
        NONE
    }
}
