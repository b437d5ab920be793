package worker

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Pool keeps workers between tasks, and starts one only when a task finds none idle. The zero Pool is ready for use.
type Pool struct {
	mutex    sync.Mutex
	idle     []*process
	isClosed bool
}

// Run does a task within a limit of CPU time. read answers the worker's questions about files.
// The error is a LimitError if the task is at fault.
func (p *Pool) Run(ctx context.Context, task Task, limit time.Duration, read func(path string) Entry) (Result, error) {
	job := request{Task: task, Limit: limit}
	if foreseer, foresees := task.(Foreseer); foresees {
		job.Foreseen = foreseer.Foresee()
	}
	idle := p.take()
	result, err := p.runIn(ctx, idle, job, read)
	_, lost := errors.AsType[lostError](err)
	// What earlier tasks left in a worker must not count against this one.
	mayHaveLeftovers := errors.Is(err, errMemory) && idle != nil
	if lost || errors.Is(err, errRefusedMemory) || mayHaveLeftovers {
		return p.runIn(ctx, nil, job, read)
	}
	return result, err
}

// runIn starts a worker if it is given none.
func (p *Pool) runIn(ctx context.Context, worker *process, job request, read func(string) Entry) (Result, error) {
	if worker == nil {
		var err error
		worker, err = start()
		if err != nil {
			return Result{}, lostError("did not start: " + err.Error())
		}
	}
	disarm := context.AfterFunc(ctx, worker.kill)
	result, err := worker.converse(job, read)
	if disarm() && err == nil {
		p.release(worker)
		return result, nil
	}
	worker.stop()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	return worker.causeOfDeath(job.Limit, err)
}

// take returns an idle worker, or nil.
func (p *Pool) take() *process {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return nil
	}
	taken := p.idle[last]
	p.idle = p.idle[:last]
	return taken
}

func (p *Pool) release(worker *process) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isClosed {
		worker.stop()
	} else {
		p.idle = append(p.idle, worker)
	}
}

// Close ends the idle workers. Each later task gets a worker of its own.
func (p *Pool) Close() {
	p.mutex.Lock()
	p.isClosed = true
	p.mutex.Unlock()
	p.StopIdle()
}

// StopIdle ends the workers that have no task.
func (p *Pool) StopIdle() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, worker := range p.idle {
		worker.kill() // a paused one would never see its input close
	}
	for _, worker := range p.idle {
		worker.stop()
	}
	p.idle = nil
}
