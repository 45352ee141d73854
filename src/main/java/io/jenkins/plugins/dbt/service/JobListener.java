package io.jenkins.plugins.dbt.service;

import hudson.Extension;
import hudson.XmlFile;
import hudson.model.Item;
import hudson.model.Job;
import hudson.model.Saveable;
import hudson.model.listeners.ItemListener;
import hudson.model.listeners.SaveableListener;
import io.jenkins.plugins.dbt.core.engine.Engine;

/** Reports changes of jobs to the ledger, and Jenkins' start and end to the service. */
@Extension
public final class JobListener extends ItemListener {

    /** A change while Jenkins is loading is left to the reconciler, which sees all jobs before the first tick. */
    private static void changed(Object item) {
        if (item instanceof Job<?, ?> job && DbtService.get().isReady() && Jobs.isKnown(job)) {
            Jobs.syncSaved(job);
        }
    }

    @Override
    public void onCreated(Item item) {
        changed(item);
    }

    @Override
    public void onUpdated(Item item) {
        changed(item);
    }

    @Override
    public void onLocationChanged(Item item, String oldFullName, String newFullName) {
        changed(item);
    }

    @Override
    public void onDeleted(Item item) {
        if (DbtService.get().isReady()) {
            Engine engine = DbtService.engine();
            engine.ledger().jobs().all().stream()
                    .filter(job -> !job.deleted() && (job.name() + "/").startsWith(item.getFullName() + "/"))
                    .forEach(job -> engine.jobs().remove(job.id()));
        }
    }

    @Override
    public void onLoaded() {
        DbtService.get().start();
    }

    @Override
    public void onBeforeShutdown() {
        DbtService.get().shutDown();
    }

    /** Catches what no item event reports, such as a Pipeline that declares its triggers. */
    @Extension
    public static final class Saves extends SaveableListener {
        @Override
        public void onChange(Saveable saved, XmlFile file) {
            changed(saved);
        }
    }
}
