package io.jenkins.plugins.dbt.service;

import hudson.Extension;
import hudson.model.AdministrativeMonitor;
import org.jenkinsci.Symbol;

/** Tells administrators that the ledger could not be opened, and so that nothing is being scheduled. */
@Extension
@Symbol("dbtLedger")
public final class LedgerMonitor extends AdministrativeMonitor {

    @Override
    public String getDisplayName() {
        return Messages.LedgerMonitor_DisplayName();
    }

    @Override
    public boolean isActivated() {
        return DbtService.get().failure().isPresent();
    }

    public String getCause() {
        return DbtService.get().failure().orElse("");
    }
}
