# One job on several GPUs or nodes. With accelerator=cpu, `devices` counts processes.
accelerator: auto
devices: 2
