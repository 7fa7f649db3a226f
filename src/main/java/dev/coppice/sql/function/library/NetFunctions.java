package dev.coppice.sql.function.library;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Family;
import dev.coppice.type.Bytes;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;

/** Addresses and URLs as text and bytes. Nothing here looks up a name or opens a connection. */
final class NetFunctions extends Family {
    /** DuckDB finds a plain host that has no user before it. */
    private static final String HOST_SQL =
            "invoke(lambda host: CASE WHEN host <> '' THEN host WHEN $1 <> '' THEN $java END,"
                    + " regexp_extract($1, '^[a-z]+://([\\w.-]+)(?::\\d+)?(?:[/?#]|$)', 1))";

    /** What an IPv4 address starts with when it is written as IPv6. */
    private static final byte[] MAPPED_PREFIX = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    NetFunctions() {
        super("Network addresses");
    }

    @Override
    protected void declare() {
        scalar("NET.HOST", takes(STRING).returns(STRING).sql(HOST_SQL).java(Hosts::of));
        scalar("NET.PUBLIC_SUFFIX", takes(STRING).returns(STRING).java(url -> Hosts.suffix(url, 0)));
        scalar("NET.REG_DOMAIN", takes(STRING).returns(STRING).java(url -> Hosts.suffix(url, 1)));
        scalar("NET.IP_FROM_STRING", takes(STRING).returns(BYTES).java(NetFunctions::parseAddress));
        scalar(
                "NET.SAFE_IP_FROM_STRING",
                takes(STRING).returns(BYTES).java(text -> isAddress(text) ? parseAddress(text) : null));
        scalar("NET.IP_TO_STRING", takes(BYTES).returns(STRING).java(bytes -> addressText(bytes.array())));
        scalar("NET.IP_NET_MASK", takes(INT64, INT64).returns(BYTES).java(NetFunctions::mask));
        scalar("NET.IP_TRUNC", takes(BYTES, INT64).returns(BYTES).java(NetFunctions::truncate));
        scalar("NET.IPV4_FROM_INT64", takes(INT64).returns(BYTES).java(number -> {
            require(
                    number >= Integer.MIN_VALUE && number <= 0xffffffffL,
                    "NET.IPV4_FROM_INT64() encountered an invalid integer IP. Expected range: [-0x80000000, 0xFFFFFFFF]; got "
                            + number);
            return new Bytes(Ints.toByteArray(number.intValue()));
        }));
        scalar("NET.IPV4_TO_INT64", takes(BYTES).returns(INT64).java(bytes -> {
            require(
                    bytes.length() == 4,
                    "NET.IPV4_TO_INT64() encountered a non-IPv4 address. Expected 4 bytes but got " + bytes.length());
            return Integer.toUnsignedLong(Ints.fromByteArray(bytes.array()));
        }));
    }

    private static boolean isAddress(String text) {
        return text.matches("[0-9a-fA-F:.]+") && InetAddresses.isInetAddress(text);
    }

    private static Bytes parseAddress(String text) {
        require(isAddress(text), "NET.IP_FROM_STRING() encountered an unparseable IP-address: " + text);
        byte[] address = InetAddresses.forString(text).getAddress();
        boolean mapped = address.length == 4 && text.contains(":");
        return new Bytes(mapped ? com.google.common.primitives.Bytes.concat(MAPPED_PREFIX, address) : address);
    }

    private static String addressText(byte[] address) {
        requireAddressLength("NET.IP_TO_STRING", address.length);
        if (address.length == 16 && Arrays.equals(address, 0, 12, MAPPED_PREFIX, 0, 12)) {
            return "::ffff:" + addressText(Arrays.copyOfRange(address, 12, 16));
        }
        try {
            return InetAddresses.toAddrString(InetAddress.getByAddress(address));
        } catch (UnknownHostException wrongLength) {
            throw new IllegalStateException(wrongLength);
        }
    }

    private static Bytes mask(long length, long prefix) {
        requireAddressLength("NET.IP_NET_MASK", length);
        require(
                prefix >= 0 && prefix <= length * 8,
                "The prefix length must be in the range from 0 to " + length * 8 + "; got " + prefix);
        byte[] mask = new byte[(int) length];
        for (int bit = 0; bit < prefix; bit++) {
            mask[bit / 8] |= (byte) (0x80 >> (bit % 8));
        }
        return new Bytes(mask);
    }

    private static Bytes truncate(Bytes address, long prefix) {
        requireAddressLength("NET.IP_TRUNC", address.length());
        byte[] kept = mask(address.length(), prefix).array();
        for (int i = 0; i < kept.length; i++) {
            kept[i] &= address.array()[i];
        }
        return new Bytes(kept);
    }

    private static void requireAddressLength(String function, long length) {
        require(
                length == 4 || length == 16,
                function + "() encountered a non-IPv4/IPv6 address. Expected 4 or 16 bytes but got " + length);
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw CoppiceException.invalidQuery(complaint);
        }
    }
}
