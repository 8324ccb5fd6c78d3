//! The makers of accelerators, and how Slurm is asked for each one's.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Ascend,
    Biren,
    Cambricon,
    Enflame,
    Furiosa,
    Gaudi,
    Graphcore,
    Hygon,
    Iluvatar,
    Intel,
    Kunlun,
    MetaX,
    MooreThreads,
    Neuron,
    Nvidia,
    Qualcomm,
    Rebellions,
    Spyre,
    Tenstorrent,
    Tpu,
}

impl Vendor {
    /// What `--gres` asks for, unless the config says otherwise.
    pub fn gres(self) -> &'static str {
        self.row().1
    }

    /// One such accelerator, as a message names it.
    pub fn product(self) -> &'static str {
        self.row().0
    }

    fn row(self) -> (&'static str, &'static str) {
        match self {
            Self::Amd => ("AMD GPU", "gpu"),
            Self::Ascend => ("Ascend NPU", "npu"),
            Self::Biren => ("Biren GPU", "gpu"),
            Self::Cambricon => ("Cambricon MLU", "mlu"),
            Self::Enflame => ("Enflame GCU", "gcu"),
            Self::Furiosa => ("Furiosa NPU", "npu"),
            Self::Gaudi => ("Intel Gaudi", "gpu"),
            Self::Graphcore => ("Graphcore IPU", "ipu"),
            Self::Hygon => ("Hygon DCU", "dcu"),
            Self::Iluvatar => ("Iluvatar GPU", "gpu"),
            Self::Intel => ("Intel GPU", "gpu"),
            Self::Kunlun => ("Kunlun XPU", "xpu"),
            Self::MetaX => ("MetaX GPU", "gpu"),
            Self::MooreThreads => ("Moore Threads GPU", "gpu"),
            Self::Neuron => ("AWS Neuron device", "neuron"),
            Self::Nvidia => ("NVIDIA GPU", "gpu"),
            Self::Qualcomm => ("Qualcomm Cloud AI card", "qaic"),
            Self::Rebellions => ("Rebellions NPU", "npu"),
            Self::Spyre => ("IBM Spyre card", "spyre"),
            Self::Tenstorrent => ("Tenstorrent card", "tenstorrent"),
            Self::Tpu => ("Google TPU", "tpu"),
        }
    }
}
