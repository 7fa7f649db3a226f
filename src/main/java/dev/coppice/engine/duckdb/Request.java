package dev.coppice.engine.duckdb;

import dev.coppice.model.Type;
import java.util.List;

/**
 * A SELECT to run, and the types of its columns.
 *
 * @param cachesFooters whether its files are likely to be read again; the footers of slices would only pile up
 */
record Request(String sql, List<Type> types, boolean cachesFooters) {}
