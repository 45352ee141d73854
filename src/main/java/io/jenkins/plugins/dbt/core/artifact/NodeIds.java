package io.jenkins.plugins.dbt.core.artifact;

import java.util.regex.Pattern;

/** Reads dbt's unique ids, which have the form {@code type.package.name}. */
public final class NodeIds {
    private static final Pattern CHECKSUM = Pattern.compile("\\.[0-9a-f]{10}$");

    private NodeIds() {}

    public static String type(String id) {
        int dot = id.indexOf('.');
        return dot < 0 ? id : id.substring(0, dot);
    }

    /** The id without its type, its package and the checksum of a generic test. */
    public static String name(String id) {
        String[] parts = id.split("\\.", 3);
        String name = parts[parts.length - 1];
        return isTest(id) ? CHECKSUM.matcher(name).replaceFirst("") : name;
    }

    public static boolean isTest(String id) {
        return id.startsWith("test.") || id.startsWith("unit_test.");
    }

    /** Whether this is an {@code on-run-start} or {@code on-run-end} hook. */
    public static boolean isHook(String id) {
        return id.startsWith("operation.");
    }
}
