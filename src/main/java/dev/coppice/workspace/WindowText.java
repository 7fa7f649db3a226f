package dev.coppice.workspace;

import org.jspecify.annotations.Nullable;

/**
 * The text that one browser window has in an editor tab, which other windows may show too.
 *
 * @param writer names the window, for as long as it shows the tab
 * @param revision counts the window's edits, so that its requests may arrive in any order
 * @param base the tab's {@link EditorTab#stamp} when the window last agreed with it
 * @param saved the saved query that the window takes itself to edit
 */
public record WindowText(String sql, String writer, long revision, String base, EditorTab.@Nullable Saved saved) {}
