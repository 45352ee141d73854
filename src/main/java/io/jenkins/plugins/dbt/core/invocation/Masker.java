package io.jenkins.plugins.dbt.core.invocation;

import java.util.List;

public final class Masker {
    public Masker(List<String> secrets) {}
    public String mask(String text) { throw new UnsupportedOperationException(); }
}
