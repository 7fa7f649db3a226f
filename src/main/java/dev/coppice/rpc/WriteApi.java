package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;

/** Serves {@code BigQueryWrite}. Its constructor may ask for any part of the {@code Warehouse}. */
public final class WriteApi extends BigQueryWriteGrpc.BigQueryWriteImplBase {
    public static final int MAX_MESSAGE_BYTES = 20 << 20;
}
